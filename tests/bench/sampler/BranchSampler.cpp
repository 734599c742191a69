// Branch records in software, for machines whose processor keeps none. This library is preloaded into a
// single-threaded x86-64 program that is linked with -no-pie.
//
// A timer interrupts the program at random, and the sampler then follows it over 32 taken branches. It sets a
// breakpoint on the next branch, carries that branch out itself, and repeats; that is ten times quicker than
// stepping through every instruction. Each sample is written as `perf script -F ip,brstack` would write it.
//
//   SAMPLER_BRANCHES   a file with the ascending addresses of the program's branches, as 64-bit numbers
//   SAMPLER_OUTPUT     the file to write
//   SAMPLER_PERIOD     the mean time that the program runs between two samples, in microseconds
//   SAMPLER_STACKS     if set, each sample starts with the call stack, which needs frame pointers

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <random>
#include <span>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

namespace {

using Address = std::uint64_t;

/// As in the last-branch record of Intel's processors.
constexpr std::size_t branchesPerSample = 32;
constexpr std::size_t mostFrames = 64;
/// Libraries are stepped through, which is slow. A call that takes longer than this ends the sample.
constexpr unsigned mostLibrarySteps = 128;

constexpr std::uint8_t breakpointOpcode = 0xcc;
constexpr greg_t trapFlag = 1 << 8;

template <typename T>
T* pointerTo(Address address) {
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr): registers hold addresses.
}

/// Whether the condition in the low four bits of a conditional jump's opcode holds.
bool holds(std::uint8_t opcode, greg_t flags) {
    const auto flag = [flags](int bit) { return (flags >> bit & 1) != 0; };
    const bool carry = flag(0);
    const bool zero = flag(6);
    const bool less = flag(7) != flag(11);
    const std::array conditions = {flag(11), carry,   zero, carry || zero,
                                   flag(7),  flag(2), less, less || zero};
    return conditions[opcode >> 1 & 7] != ((opcode & 1) != 0);
}

[[noreturn]] void fail(const char* what) {
    std::perror(what);
    std::_Exit(EXIT_FAILURE);
}

const char* setting(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

class Sampler {
public:
    Sampler() {
        const int table = ::open(setting("SAMPLER_BRANCHES"), O_RDONLY | O_CLOEXEC);
        const off_t size = ::lseek(table, 0, SEEK_END);
        const void* addresses = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, table, 0);
        if (addresses == MAP_FAILED)
            fail("SAMPLER_BRANCHES");
        branches_ = {static_cast<const Address*>(addresses), size / sizeof(Address)};
        const Address firstPage = branches_.front() & -static_cast<Address>(::getpagesize());
        if (::mprotect(pointerTo<void>(firstPage), branches_.back() + 1 - firstPage,
                       PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            fail("cannot set breakpoints");
        output_ = ::open(setting("SAMPLER_OUTPUT"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (output_ < 0)
            fail("SAMPLER_OUTPUT");
        // The program's own children are not sampled.
        ::unsetenv("LD_PRELOAD");

        struct sigaction action = {};
        action.sa_sigaction = [](int signal, siginfo_t*, void* context) {
            current->onSignal(signal, static_cast<ucontext_t*>(context)->uc_mcontext.gregs);
        };
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        ::sigfillset(&action.sa_mask);
        ::sigaction(SIGTRAP, &action, nullptr);
        ::sigaction(SIGPROF, &action, nullptr);
        // The clocks of CPU time tick only every few milliseconds.
        sigevent event = {};
        event.sigev_notify = SIGEV_SIGNAL;
        event.sigev_signo = SIGPROF;
        if (::timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0)
            fail("cannot make a timer");
        current = this;
        startTimer();
    }

private:
    struct Branch {
        Address from = 0;
        Address to = 0;
    };

    bool isInProgram(Address address) const {
        return address >= branches_.front() && address <= branches_.back();
    }

    void startTimer() {
        constexpr long second = 1'000'000'000;
        const long delay = std::uniform_int_distribution<long>(period_ / 2, period_ * 3 / 2)(random_);
        const itimerspec once = {.it_interval = {}, .it_value = {delay / second, delay % second}};
        ::timer_settime(timer_, 0, &once, nullptr);
    }

    void onSignal(int signal, greg_t* registers) {
        registers_ = registers;
        registers_[REG_EFL] &= ~trapFlag;
        if (signal == SIGPROF) {
            takenCount_ = 0;
            librarySteps_ = isInProgram(next()) ? 0 : mostLibrarySteps;
        } else if (breakpoint_ != 0) {
            *pointerTo<std::uint8_t>(breakpoint_) = hiddenByte_;
            registers_[REG_RIP] = static_cast<greg_t>(breakpoint_);
            breakpoint_ = 0;
        } else if (isInProgram(steppedFrom_) || isInProgram(next())) {
            taken_[takenCount_++] = {steppedFrom_, next()};
            librarySteps_ = 0;
        }
        follow();
    }

    /// Goes on until the program has to run by itself, or the sample is complete.
    void follow() {
        while (takenCount_ < branchesPerSample && librarySteps_ < mostLibrarySteps) {
            if (!isInProgram(next())) {
                ++librarySteps_;
                step();
                return;
            }
            if (const Address branch = *std::ranges::lower_bound(branches_, next()); branch != next()) {
                breakpoint_ = branch;
                hiddenByte_ = *pointerTo<std::uint8_t>(branch);
                *pointerTo<std::uint8_t>(branch) = breakpointOpcode;
                return;
            }
            if (!emulateBranch()) {
                step();
                return;
            }
        }
        if (takenCount_ > 0)
            writeSample();
        startTimer();
    }

    void step() {
        steppedFrom_ = next();
        registers_[REG_EFL] |= trapFlag;
    }

    /// Carries out a direct jump, a direct call or a return. Any other branch is left to the processor.
    bool emulateBranch() {
        const Address from = next();
        const auto* code = pointerTo<const std::uint8_t>(from);
        const auto nearTarget = [&](unsigned length) {
            std::int32_t distance = 0;
            std::memcpy(&distance, code + length - sizeof distance, sizeof distance);
            return from + length + distance;
        };
        const auto jumpIf = [&](bool isTaken, unsigned length, Address to) {
            if (isTaken)
                taken_[takenCount_++] = {from, to};
            registers_[REG_RIP] = static_cast<greg_t>(isTaken ? to : from + length);
            return true;
        };
        greg_t& stack = registers_[REG_RSP];
        const Address shortTarget = from + 2 + static_cast<std::int8_t>(code[1]);
        if (code[0] >> 4 == 0x7)
            return jumpIf(holds(code[0], registers_[REG_EFL]), 2, shortTarget);
        if (code[0] == 0x0f && code[1] >> 4 == 0x8)
            return jumpIf(holds(code[1], registers_[REG_EFL]), 6, nearTarget(6));
        switch (code[0]) {
        case 0xeb: // jmp
            return jumpIf(true, 2, shortTarget);
        case 0xe9: // jmp
            return jumpIf(true, 5, nearTarget(5));
        case 0xe8: // call
            stack -= sizeof(Address);
            *pointerTo<Address>(stack) = from + 5;
            return jumpIf(true, 5, nearTarget(5));
        case 0xc3: // ret
            stack += sizeof(Address);
            return jumpIf(true, 1, pointerTo<Address>(stack)[-1]);
        default:
            return false;
        }
    }

    void writeSample() {
        char* end = text_.data();
        const auto print = [&](const char* format, auto... values) {
            end += std::snprintf(end, text_.data() + text_.size() - end, format, values...);
        };
        print(hasStacks_ ? "\t%lx\n" : "%lx", taken_[takenCount_ - 1].to);
        Address lowest = registers_[REG_RSP];
        Address frame = registers_[REG_RBP];
        for (std::size_t depth = 0; hasStacks_ && depth < mostFrames; ++depth) {
            if (frame < lowest || frame >= stackEnd_)
                break;
            print("\t%lx\n", pointerTo<Address>(frame)[1]);
            lowest = frame + 1;
            frame = pointerTo<Address>(frame)[0];
        }
        for (std::size_t index = takenCount_; index-- > 0;)
            print(" 0x%lx/0x%lx/P/-/-/0 ", taken_[index].from, taken_[index].to);
        print("%s", hasStacks_ ? "\n\n" : "\n");
        if (::write(output_, text_.data(), end - text_.data()) != end - text_.data())
            fail("SAMPLER_OUTPUT");
    }

    /// The address of the instruction that runs next.
    Address next() const { return registers_[REG_RIP]; }

    static inline Sampler* current = nullptr;

    std::span<const Address> branches_;
    int output_ = -1;
    /// In nanoseconds.
    long period_ = 1000 * std::max(std::strtol(setting("SAMPLER_PERIOD"), nullptr, 10), 1L);
    bool hasStacks_ = std::getenv("SAMPLER_STACKS") != nullptr;
    /// The kernel puts these random bytes above the first frame.
    Address stackEnd_ = ::getauxval(AT_RANDOM);
    timer_t timer_ = {};
    std::minstd_rand random_{std::random_device()()};

    /// Those of the interrupted program, which goes on with what is stored here.
    greg_t* registers_ = nullptr;
    std::array<Branch, branchesPerSample> taken_;
    std::size_t takenCount_ = 0;
    Address breakpoint_ = 0;
    std::uint8_t hiddenByte_ = 0;
    Address steppedFrom_ = 0;
    unsigned librarySteps_ = 0;
    /// 64 bytes hold any one branch or frame.
    std::array<char, 64 * (branchesPerSample + mostFrames + 1)> text_ = {};
};

const Sampler* const sampler = new Sampler;

} // namespace
