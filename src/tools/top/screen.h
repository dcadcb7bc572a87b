/* The terminal as a full screen that takes single keys. */
#ifndef TOOLS_SCREEN_H
#define TOOLS_SCREEN_H

/* Until screen_close, or a signal that ends or stops the command. */
void screen_open(void);
void screen_close(void);

int screen_height(void);

/* The key pressed within that time, or 0. */
int screen_key(int timeout_ms);

#endif
