#include "io/pickle.h"

#include <string.h>

// The opcodes that torch.save writes, under the names of Python's pickle module.
// clang-format off
enum {
    MARK = '(', STOP = '.', NONE = 'N', BININT = 'J', BININT1 = 'K', BININT2 = 'M', BINFLOAT = 'G', BINSTRING = 'T',
    SHORT_BINSTRING = 'U', BINUNICODE = 'X', BINPERSID = 'Q', REDUCE = 'R', BUILD = 'b', GLOBAL = 'c', APPEND = 'a',
    APPENDS = 'e', SETITEM = 's', SETITEMS = 'u', TUPLE = 't', EMPTY_TUPLE = ')', EMPTY_LIST = ']', EMPTY_DICT = '}',
    BINGET = 'h', LONG_BINGET = 'j', BINPUT = 'q', LONG_BINPUT = 'r', PROTO = 0x80, TUPLE1 = 0x85, TUPLE2 = 0x86,
    TUPLE3 = 0x87, NEWTRUE = 0x88, NEWFALSE = 0x89, LONG1 = 0x8A, SHORT_BINUNICODE = 0x8C, STACK_GLOBAL = 0x93,
    MEMOIZE = 0x94, FRAME = 0x95,
};
// clang-format on

typedef struct {
    GecBytes bytes;
    bool (*is_allowed)(const char *global);
    GecArena *arena;
    GecError *err;
    GEC_LIST(GecPickled *) stack, memo; // on the stack, NULL is a mark
} Machine;

static bool fail_as_damaged(const Machine *machine)
{
    return gec_fail(machine->err, "its pickle is damaged, cut short, or over the limit of %d MiB",
                    GEC_MAX_PICKLE_BYTES >> 20);
}

static const uint8_t *take(Machine *machine, uint64_t n_bytes)
{
    if (n_bytes > (size_t)(machine->bytes.end - machine->bytes.at)) {
        fail_as_damaged(machine);
        return NULL;
    }
    return (machine->bytes.at += n_bytes) - n_bytes;
}

static bool take_number(Machine *machine, size_t n_bytes, uint64_t *number)
{
    const uint8_t *bytes = take(machine, n_bytes);
    *number = 0;
    for (size_t i = 0; bytes && i < GEC_MIN(n_bytes, sizeof *number); i++)
        *number |= (uint64_t)bytes[i] << 8 * i;
    return bytes;
}

static bool push(Machine *machine, GecPickled *value)
{
    GecPickled **slot = GEC_PUSH(machine->arena, &machine->stack, machine->err);
    if (slot)
        *slot = value;
    return slot;
}

static bool push_new(Machine *machine, GecPickled value)
{
    GecPickled *copy = GEC_NEW(machine->arena, GecPickled, 1, machine->err);
    if (copy)
        *copy = value;
    return copy && push(machine, copy);
}

// NULL after a failure.
static GecPickled *pop(Machine *machine)
{
    GecPickled *value = machine->stack.count ? machine->stack.items[--machine->stack.count] : NULL;
    if (!value)
        fail_as_damaged(machine);
    return value;
}

static bool push_int(Machine *machine, size_t n_bytes, bool is_signed)
{
    uint64_t number;
    if (!take_number(machine, n_bytes, &number))
        return false;
    if (is_signed && n_bytes && n_bytes < sizeof number && number >> (8 * n_bytes - 1))
        number |= UINT64_MAX << 8 * n_bytes;
    return push_new(machine, (GecPickled){n_bytes <= sizeof number ? GEC_PICKLED_INT : GEC_PICKLED_OTHER,
                                          .number = (int64_t)number});
}

static bool push_text(Machine *machine, size_t length_bytes)
{
    uint64_t length;
    const uint8_t *bytes = take_number(machine, length_bytes, &length) ? take(machine, length) : NULL;
    const char *text =
        bytes ? gec_arena_strndup(machine->arena, (const char *)bytes, length, machine->err) : NULL;
    return text && push_new(machine, (GecPickled){GEC_PICKLED_TEXT, .text = text});
}

static const char *take_line(Machine *machine)
{
    const uint8_t *start = machine->bytes.at, *end = memchr(start, '\n', machine->bytes.end - start);
    return take(machine, end ? (uint64_t)(end - start + 1) : UINT64_MAX)
               ? gec_arena_strndup(machine->arena, (const char *)start, end - start, machine->err)
               : NULL;
}

static const char *pop_text(Machine *machine)
{
    const GecPickled *value = pop(machine);
    return value && (value->kind == GEC_PICKLED_TEXT || fail_as_damaged(machine)) ? value->text : NULL;
}

static bool push_global(Machine *machine, bool is_on_stack)
{
    const char *(*next)(Machine *) = is_on_stack ? pop_text : take_line;
    const char *first = next(machine), *second = first ? next(machine) : NULL;
    const char *text = second ? gec_arena_printf(machine->arena, machine->err, "%.80s.%.80s",
                                                 is_on_stack ? second : first, is_on_stack ? first : second)
                              : NULL;
    return text &&
           (machine->is_allowed(text) ||
            gec_fail(machine->err, "it is a program that would run %s, rather than plain weights", text)) &&
           push_new(machine, (GecPickled){GEC_PICKLED_GLOBAL, .text = text});
}

static size_t count_since_mark(const Machine *machine)
{
    size_t count = 0;
    while (count < machine->stack.count && machine->stack.items[machine->stack.count - 1 - count])
        count++;
    return count;
}

// Moves the top `count` values, and any mark below them, into a new tuple or else the value that is then on
// top.
static bool gather(Machine *machine, size_t count, bool has_mark, bool is_new)
{
    if (count + has_mark + !is_new > machine->stack.count)
        return fail_as_damaged(machine);
    GecPickled **values = machine->stack.items + machine->stack.count - count,
               tuple = {.kind = GEC_PICKLED_LIST};
    machine->stack.count -= count + has_mark;
    GecPickled *owner = is_new ? &tuple : machine->stack.items[machine->stack.count - 1];
    for (size_t i = 0; i < count; i++) {
        if (!owner || !values[i])
            return fail_as_damaged(machine);
        GecPickled **slot = GEC_PUSH(machine->arena, &owner->items, machine->err);
        if (!slot)
            return false;
        *slot = values[i];
    }
    return !is_new || push_new(machine, tuple);
}

// Python numbers its memo in order, from 0 or, in Python 2, from 1.
static bool remember(Machine *machine, uint64_t index)
{
    if (!machine->stack.count || index > machine->memo.count + 1)
        return fail_as_damaged(machine);
    while (machine->memo.count <= index) {
        GecPickled **slot = GEC_PUSH(machine->arena, &machine->memo, machine->err);
        if (!slot)
            return false;
    }
    machine->memo.items[index] = machine->stack.items[machine->stack.count - 1];
    return true;
}

static bool recall(Machine *machine, uint64_t index)
{
    return index < machine->memo.count && machine->memo.items[index]
               ? push(machine, machine->memo.items[index])
               : fail_as_damaged(machine);
}

static bool record_call(Machine *machine)
{
    const GecPickled *arguments = pop(machine), *callee = arguments ? pop(machine) : NULL;
    return callee && (callee->kind == GEC_PICKLED_GLOBAL || fail_as_damaged(machine)) &&
           push_new(machine, (GecPickled){GEC_PICKLED_CALL, .text = callee->text, arguments});
}

static bool step(Machine *machine, int opcode)
{
    uint64_t number;
    const GecPickled *value;
    switch (opcode) {
    case PROTO:
    case FRAME:
        return take(machine, opcode == PROTO ? 1 : 8);
    case MARK:
        return push(machine, NULL);
    case NONE:
    case BINFLOAT:
        return take(machine, opcode == NONE ? 0 : 8) &&
               push_new(machine, (GecPickled){.kind = GEC_PICKLED_OTHER});
    case NEWTRUE:
    case NEWFALSE:
        return push_new(machine, (GecPickled){GEC_PICKLED_INT, .number = opcode == NEWTRUE});
    case BININT:
    case BININT1:
    case BININT2:
        return push_int(machine, opcode == BININT ? 4 : opcode == BININT2 ? 2 : 1, opcode == BININT);
    case LONG1:
        return take_number(machine, 1, &number) && push_int(machine, number, true);
    case BINSTRING:
    case BINUNICODE:
        return push_text(machine, 4);
    case SHORT_BINSTRING:
    case SHORT_BINUNICODE:
        return push_text(machine, 1);
    case EMPTY_TUPLE:
    case EMPTY_LIST:
    case EMPTY_DICT:
        return push_new(machine,
                        (GecPickled){.kind = opcode == EMPTY_DICT ? GEC_PICKLED_DICT : GEC_PICKLED_LIST});
    case TUPLE1:
    case TUPLE2:
    case TUPLE3:
        return gather(machine, opcode - TUPLE1 + 1, false, true);
    case APPEND:
    case SETITEM:
        return gather(machine, opcode == APPEND ? 1 : 2, false, false);
    case TUPLE:
    case APPENDS:
    case SETITEMS:
        return gather(machine, count_since_mark(machine), true, opcode == TUPLE);
    case MEMOIZE:
        return remember(machine, machine->memo.count);
    case BINPUT:
    case LONG_BINPUT:
        return take_number(machine, opcode == BINPUT ? 1 : 4, &number) && remember(machine, number);
    case BINGET:
    case LONG_BINGET:
        return take_number(machine, opcode == BINGET ? 1 : 4, &number) && recall(machine, number);
    case GLOBAL:
    case STACK_GLOBAL:
        return push_global(machine, opcode == STACK_GLOBAL);
    case REDUCE:
        return record_call(machine);
    case BINPERSID:
        return (value = pop(machine)) &&
               push_new(machine, (GecPickled){GEC_PICKLED_PERSISTENT, .argument = value});
    case BUILD: // an object's attributes, such as a state dict's _metadata
        return pop(machine);
    default:
        return gec_fail(machine->err, "its pickle has the opcode 0x%02X, which plain weights do not need",
                        opcode);
    }
}

const GecPickled *gec_pickle_read(GecBytes *bytes, bool (*is_allowed)(const char *global), GecArena *arena,
                                  GecError *err)
{
    Machine machine = {{bytes->at, bytes->at + GEC_MIN(bytes->end - bytes->at, GEC_MAX_PICKLE_BYTES)},
                       is_allowed,
                       arena,
                       .err = err};
    const uint8_t *opcode;
    while ((opcode = take(&machine, 1)) && *opcode != STOP)
        if (!step(&machine, *opcode))
            return NULL;
    bytes->at = machine.bytes.at;
    return opcode ? pop(&machine) : NULL;
}
