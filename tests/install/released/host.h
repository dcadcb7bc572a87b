/* What the host gives its plug-in. */
#ifndef RELEASED_HOST_H
#define RELEASED_HOST_H

struct host {
    void (*spend)(int ns);
    int timed, disabled;
};

#endif
