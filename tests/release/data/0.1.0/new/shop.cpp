// The till some time later: functions are edited, moved and renamed.
#define APART __attribute__((noinline))

extern "C" {
void* memcpy(void*, const void*, unsigned long);
int memcmp(const void*, const void*, unsigned long);
int puts(const char*);
}

typedef int Lanes __attribute__((vector_size(16)));

struct Item {
    short kind;
    long cents;
    double weight;
    char label[24];
};

struct Tax {
    virtual long on(long cents) const = 0;
};
struct Flat : Tax {
    long on(long cents) const override { return cents / 5; }
};
struct Reduced : Tax {
    long on(long cents) const override { return cents > 900 ? cents / 14 : 0; }
};

volatile long till;
long customers;
Item* volatile shelf;
char* volatile slip;

static inline char* paper(int size) {
    return new char[size];
}

APART long discount(const Item& item) {
    switch (item.kind) {
    case 0:
        till = till + 1;
        return item.cents / 10;
    case 3:
        return item.weight > 2.5 ? 40 : 15;
    case 5:
        till = till + 9;
        return 2;
    case 7:
        till = till ^ 5;
        return static_cast<long>(static_cast<float>(item.weight) * 1.5f);
    default:
        return 0;
    }
}

APART static long labelDigest(const char* text, int size) {
    unsigned sum = 7;
    for (int at = 0; at < size; ++at)
        if (text[at] != ' ')
            sum = (sum << 3) + static_cast<unsigned char>(text[at]) % 11;
    return sum;
}

APART long price(const Item& item, const Tax& tax) {
    if (item.label[0] == 0) {
        puts("no label");
        return 0;
    }
    long cents = item.cents - discount(item);
    if (__builtin_expect(cents < 0, 0))
        throw cents;
    if (item.kind % 4 == 1) {
        till = till + labelDigest(item.label, 8);
        cents += 3;
    }
    return cents + tax.on(cents);
}

APART void print(const Item& item, int size) {
    if (size > 20) {
        puts("a label is too long");
        return;
    }
    slip = paper(size + 8);
    memcpy(slip, item.label, size);
    if (memcmp(slip, "voucher", size % 8) == 0)
        till = till - 1;
    delete[] slip;
    slip = new char[40];
    delete[] slip;
}

APART long total(Lanes lanes) {
    lanes = lanes * 3 + __builtin_shufflevector(lanes, lanes, 3, 2, 1, 0);
    if (lanes[1] == -77)
        puts("odd lanes");
    for (int lane = 0; lane < 4; ++lane)
        if (lanes[lane] & 2)
            till = till + lane;
    return lanes[0] + __builtin_popcount(lanes[2]);
}

APART void refill(int round) {
    if (round < 0)
        puts("too early");
    delete[] shelf;
    shelf = new Item[4]();
    if (round % 3 == 0)
        __atomic_fetch_add(&customers, 1, __ATOMIC_RELAXED);
}

APART void audit(int round) {
    if (round == -1)
        puts("no round");
    for (int step = 0; step < round % 6; ++step)
        till = till / 2 + step;
}

int main(int count, char**) {
    if (count > 5)
        puts("too many arguments");
    const Flat flat;
    const Reduced reduced;
    const Tax* taxes[] = {&flat, &flat, &flat, &reduced};
    for (int round = 0; round < (count > 1 ? 3000000 : 20000); ++round) {
        const Item item = {static_cast<short>(round % 9), 200 + round % 1000, round % 7 * 0.75, "tea and cake"};
        try {
            till = till + price(item, *taxes[round % 4]);
        } catch (long) {
            puts("a price is negative");
        }
        if (round % 8 == 0)
            print(item, 4 + round % 3);
        if (round % 16 == 0)
            refill(round);
        audit(round);
        till = till + total(Lanes{round, 1, round >> 2, 4});
    }
}
