// With an argument, its hint is wrong, its branch flips, and its indirect call has another target.
volatile int sink;
void up(void) { sink++; }
void down(void) { sink--; }
void (*volatile step)(void);

int main(int count, char** words) {
    step = count > 1 ? down : up;
    for (int round = 0; round < 10000; ++round) {
        if (__builtin_expect(round % 10 < (count > 1 ? 9 : 1), 0))
            sink = round;
        step();
    }
}
