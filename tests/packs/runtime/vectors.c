/* Writes vectors.json with C's own integer arithmetic, sharing no code with Packhouse:
 *     cc vectors.c -o /tmp/vectors && /tmp/vectors > vectors.json */
#include <stdint.h>
#include <stdio.h>

#define ONE 65536
#define BASIS 14695981039346656037u
#define COUNT(array) (sizeof array / sizeof *array)

static int32_t saturate(int64_t x) { return x > INT32_MAX ? INT32_MAX : x < INT32_MIN ? INT32_MIN : (int32_t)x; }
static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t most(int32_t a, int32_t b) { return a > b ? a : b; }
static uint64_t fnv(uint64_t hash, uint8_t byte) { return (hash ^ byte) * 1099511628211u; }
static uint64_t rehash(uint64_t value) {
    uint64_t hash = BASIS;
    for (int shift = 56; shift >= 0; shift -= 8) hash = fnv(hash, (uint8_t)(value >> shift));
    return hash;
}

static const int32_t PAIRS[][2] = {
    {98304, 147456}, {-98304, 147456}, {ONE, 3 * ONE}, {-ONE, 3 * ONE}, {2 * ONE, -3 * ONE}, {-7, -2 * ONE},
    {-1, 1}, {-3, 32768}, {5 * ONE, 0}, {-5 * ONE, 0}, {0, 0}, {INT32_MAX, 1}, {INT32_MIN, 1}, {INT32_MIN, -1},
    {INT32_MIN, -ONE}, {200 * ONE, 200 * ONE}, {-200 * ONE, 200 * ONE}, {INT32_MAX, INT32_MIN},
};
static const int32_t TRIPLES[][3] = {
    {0, 10 * ONE, 32768}, {0, 10 * ONE, -1}, {0, 10 * ONE, 2 * ONE}, {10 * ONE, 0, 21845}, {0, -3, 32768},
    {INT32_MIN, INT32_MAX, 32768}, {INT32_MAX, INT32_MIN, ONE}, {INT32_MIN, INT32_MAX, 65535}, {-ONE, ONE, 0},
};

int main(void) {
    puts("{\n  \"operations\": [");
    for (size_t i = 0; i < COUNT(PAIRS); i++) {
        int64_t a = PAIRS[i][0], b = PAIRS[i][1];
        const char *names[] = {"add", "sub", "mul", "div", "min", "max", "step"};
        int32_t results[] = {saturate(a + b), saturate(a - b), saturate(a * b / ONE), b ? saturate(a * ONE / b) : 0,
                             least(a, b), most(a, b), b >= a ? ONE : 0};
        for (size_t n = 0; n < COUNT(names); n++)
            printf("    [\"%s\", [%d, %d], %d],\n", names[n], (int)a, (int)b, results[n]);
    }
    for (size_t i = 0; i < COUNT(TRIPLES); i++) {
        int32_t a = TRIPLES[i][0], b = TRIPLES[i][1], c = TRIPLES[i][2];
        int32_t lerp = (int32_t)(a + ((int64_t)b - a) * least(most(c, 0), ONE) / ONE);
        printf("    [\"lerp\", [%d, %d, %d], %d],\n", a, b, c, lerp);
        printf("    [\"clamp\", [%d, %d, %d], %d],\n", a, b, c, least(most(a, b), c));
        printf("    [\"abs\", [%d], %d]%s\n", a, saturate(a < 0 ? -(int64_t)a : a), i + 1 < COUNT(TRIPLES) ? "," : "");
    }
    uint64_t name = BASIS;
    for (const char *c = "7:map/arena:coin"; *c; c++) name = fnv(name, *c);
    uint64_t s[2] = {rehash(name), rehash(rehash(name)) | 1};
    printf("  ],\n  \"stream\": {\"ids\": [7, \"map/arena\", \"coin\"], \"draws\": [");
    for (int i = 0; i < 4; i++) {
        uint64_t x = s[0] ^ s[0] << 23, y = s[1];
        s[0] = y;
        s[1] = x ^ y ^ x >> 17 ^ y >> 26;
        printf("\"%016llx\"%s", (unsigned long long)(s[1] + y), i < 3 ? ", " : "]}\n}\n");
    }
}
