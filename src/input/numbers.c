#include "input/numbers.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MAX_DIGITS = 19 }; /* that always fit 64 bits */

static const uint64_t tens[MAX_DIGITS + 1] = {1,
                                              10,
                                              100,
                                              1000,
                                              10000,
                                              100000,
                                              1000000,
                                              10000000,
                                              100000000,
                                              1000000000,
                                              10000000000,
                                              100000000000,
                                              1000000000000,
                                              10000000000000,
                                              100000000000000,
                                              1000000000000000,
                                              10000000000000000,
                                              100000000000000000,
                                              1000000000000000000,
                                              10000000000000000000U};

/* Appends a run of digits to *digits, eight at a time and without a branch on their count. */
static inline const char *read_digits(const char *at, const char *end, uint64_t *digits)
{
    for (int count = 8; count == 8; at += count) {
        uint64_t bytes = 0;
        if (G_LIKELY(end - at >= 8)) {
            memcpy(&bytes, at, 8);
            bytes = GUINT64_FROM_LE(bytes);
        } else {
            for (const char *last = end; last > at;)
                bytes = bytes << 8 | (unsigned char)*--last;
        }
        bytes ^= 0x3030303030303030U;
        const uint64_t others = (bytes | (bytes + 0x7676767676767676U)) & 0x8080808080808080U;
        count = others ? __builtin_ctzll(others) / 8 : 8;
        bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
        bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ffU;
        bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffffU;
        *digits = *digits * tens[count] + (uint32_t)(bytes * 10000 + (bytes >> 32));
    }
    return at;
}

/* Python writes 17 digits, which no double holds. The quotient is taken to 62 or 63 bits, with a
 * last bit for any remainder, so that converting it is the only rounding. */
static bool divide(uint64_t digits, uint64_t divisor, double *quotient)
{
    if (digits <= UINT64_C(1) << 53) {
        *quotient = (double)(int64_t)digits / (double)divisor;
        return true;
    }
#ifdef __SIZEOF_INT128__
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    if (shift < 0)
        return false;
    const __uint128_t scaled = (__uint128_t)digits << shift;
    const uint64_t whole = (uint64_t)(scaled / divisor), scale_bits = (uint64_t)(1023 - shift)
                                                                      << 52;
    double scale = 0;
    memcpy(&scale, &scale_bits, sizeof scale);
    *quotient = (double)(int64_t)(whole | (whole * divisor != (uint64_t)scaled)) * scale;
    return true;
#else
    return false;
#endif
}

static const char *read_word(const char *at, const char *end, bool negative, double *number)
{
    const bool is_nan = end - at >= 3 && memcmp(at, "NaN", 3) == 0;
    if (!is_nan && !(end - at >= 8 && memcmp(at, "Infinity", 8) == 0))
        return NULL;
    if (number)
        *number = is_nan ? NAN : copysign(INFINITY, negative ? -1 : 1);
    return at + (is_nan ? 3 : 8);
}

const char *json_number_read(const char *text, const char *end, double *number)
{
    const bool negative = text < end && *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0, unused = 0;
    const char *at = read_digits(first, end, &digits);
    if (at == first)
        return read_word(at, end, negative, number);
    if (*first == '0' && at - first > 1)
        return NULL;
    ptrdiff_t count = at - first - (*first == '0'), decimals = 0;
    if (at < end && *at == '.') {
        const char *point = at + 1;
        at = read_digits(point, end, &digits);
        decimals = at - point;
        if (decimals == 0)
            return NULL;
    }
    const bool has_exponent = at < end && (*at == 'e' || *at == 'E');
    if (has_exponent) {
        const char *power = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
        at = read_digits(power, end, &unused);
        if (at == power)
            return NULL;
    }
    if (!number)
        return at;
    if (!has_exponent && count + decimals <= MAX_DIGITS && divide(digits, tens[decimals], number)) {
        *number = negative ? -*number : *number;
        return at;
    }
    g_autofree char *copy = g_strndup(text, (size_t)(at - text));
    *number = g_ascii_strtod(copy, NULL);
    return at;
}

double text_number(const char *text)
{
    if (!text)
        return NAN;
    const char *text_end = text + strlen(text);
    double plain = NAN;
    if (json_number_read(text, text_end, &plain) == text_end && isfinite(plain))
        return plain;
    if (strpbrk(text, "xX"))
        return NAN;
    char *end = NULL;
    const double value = g_ascii_strtod(text, &end);
    return end != text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(value) ? value : NAN;
}

void text_numbers(const char *text, GArray *numbers)
{
    static const char gaps[] = ", \t\r\n";
    g_autofree char *words = g_strdup(text);
    char *rest = NULL;
    for (char *word = strtok_r(words, gaps, &rest); word; word = strtok_r(NULL, gaps, &rest)) {
        const double value = text_number(word);
        g_array_append_val(numbers, value);
    }
}
