# rt-timing cc, the compiler launcher.
