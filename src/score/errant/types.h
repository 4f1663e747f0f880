// ERRANT's error types as numbers: an operation and a category. Stored models rely on the numbering.
#pragma once

enum {
    GEC_N_OPERATIONS = 3, // missing, replaced, unnecessary
    GEC_N_CATEGORIES = 24,
    GEC_N_ERROR_TYPES = GEC_N_OPERATIONS * GEC_N_CATEGORIES,
};

typedef struct {
    char text[16];
} GecErrorTypeName;

// Of "R:VERB:SVA". A type without a category, as other languages have them, is in OTHER.
int gec_error_type_number(const char *type);
GecErrorTypeName gec_error_type_name(int number);

static inline int gec_error_operation(int number)
{
    return number / GEC_N_CATEGORIES;
}

static inline int gec_error_category(int number)
{
    return number % GEC_N_CATEGORIES;
}
