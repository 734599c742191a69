// relay [IDLE-SECONDS]: passes a burst of messages through a router, then idles as a server would.
#include "router.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void serve(Router& router, int messages) {
    Traffic traffic;
    for (int i = 0; i < messages; ++i) {
        Message* message = traffic.next();
        router.deliver(*message);
        delete message;
    }
}

int main(int argc, char** argv) {
    Router router;
    router.addFilter(makeSqueezer());
    router.addFilter(makeLimiter(12));
    router.addFilter(makeRedactor());
    serve(router, 50000);
    if (argc > 1)
        sleep(atoi(argv[1]));
    printf("%u delivered\n", router.delivered());
}
