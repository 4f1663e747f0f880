#include "report/tensorboard.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <time.h>

#include "base/json.h"
#include "base/name.h"

// Keys of protocol buffers: a field's number, and its wire type.
enum {
    EVENT_TIME = 1 << 3 | 1,
    EVENT_STEP = 2 << 3,
    EVENT_VERSION = 3 << 3 | 2,
    EVENT_SUMMARY = 5 << 3 | 2,
    SUMMARY_VALUE = 1 << 3 | 2,
    VALUE_TAG = 1 << 3 | 2,
    VALUE_NUMBER = 2 << 3 | 5
};

typedef struct {
    uint8_t bytes[256]; // a tag is a GecName
    size_t count;
} Message;

static void put_varint(Message *message, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        message->bytes[message->count++] = value | 0x80;
    message->bytes[message->count++] = value;
}

static void put_field(Message *message, int key, const void *bytes, size_t count)
{
    put_varint(message, key);
    if ((key & 7) == 2)
        put_varint(message, count);
    memcpy(message->bytes + message->count, bytes, count);
    message->count += count;
}

// CRC-32C, masked as TFRecord has it.
static void write_checked(FILE *stream, const void *bytes, size_t count)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        crc ^= ((const uint8_t *)bytes)[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78 : 0);
    }
    crc = (~crc >> 15 | ~crc << 17) + 0xA282EAD8;
    fwrite(bytes, 1, count, stream);
    fwrite(&crc, sizeof crc, 1, stream);
}

static void write_event(FILE *stream, int64_t step, int key, const void *bytes, size_t count)
{
    Message event = {0};
    put_field(&event, EVENT_TIME, &(double){(double)time(NULL)}, sizeof(double));
    put_varint(&event, EVENT_STEP);
    put_varint(&event, step);
    put_field(&event, key, bytes, count);
    write_checked(stream, &(uint64_t){event.count}, sizeof(uint64_t));
    write_checked(stream, event.bytes, event.count);
}

static void write_record(FILE *stream, const json_t *record)
{
    const char *key;
    const json_t *number;
    json_object_foreach ((json_t *)record, key, number) {
        if (!json_is_real(number))
            continue;
        GecName tag = gec_name("%s/%s", gec_json_text(record, "stage"), key);
        Message value = {0}, summary = {0};
        put_field(&value, VALUE_TAG, tag.text, strlen(tag.text));
        put_field(&value, VALUE_NUMBER, &(float){(float)json_real_value(number)}, sizeof(float));
        put_field(&summary, SUMMARY_VALUE, value.bytes, value.count);
        write_event(stream, json_integer_value(json_object_get(record, "update")), EVENT_SUMMARY,
                    summary.bytes, summary.count);
    }
}

static bool close_file(FILE *stream, const char *path, GecError *err)
{
    bool ok = stream && !ferror(stream);
    ok &= stream && fclose(stream) == 0;
    return ok || gec_fail(err, "cannot write %s: %s", path, strerror(errno));
}

static bool start_file(const char *path, const json_t *records, GecError *err)
{
    static const char VERSION[] = "brain.Event:2";
    FILE *stream = fopen(path, "wbe");
    if (stream)
        write_event(stream, 0, EVENT_VERSION, VERSION, strlen(VERSION));
    for (size_t i = 0; stream && i < json_array_size(records); i++)
        write_record(stream, json_array_get(records, i));
    return close_file(stream, path, err);
}

// TensorBoard follows the file whose name sorts last, so the name starts with the time.
bool gec_events_begin(const char *folder, const char *stage, const json_t *records, GecPath *path,
                      GecError *err)
{
    if (!gec_make_folders(folder, err))
        return false;
    DIR *entries = opendir(folder);
    bool ok = entries || gec_fail(err, "cannot open %s: %s", folder, strerror(errno));
    for (const struct dirent *entry; ok && (entry = readdir(entries));)
        if (fnmatch(gec_name("events.out.tfevents.*-%s", stage).text, entry->d_name, 0) == 0)
            ok = gec_path_format(path, err, "%s/%s", folder, entry->d_name) &&
                 gec_file_remove(path->text, err);
    if (entries)
        closedir(entries);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return ok &&
           gec_path_format(path, err, "%s/events.out.tfevents.%ld.%09ld-%s", folder, (long)now.tv_sec,
                           now.tv_nsec, stage) &&
           start_file(path->text, records, err);
}

bool gec_events_add(const char *path, const json_t *record, GecError *err)
{
    FILE *stream = fopen(path, "abe");
    if (stream)
        write_record(stream, record);
    return close_file(stream, path, err);
}
