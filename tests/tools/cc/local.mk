# The tests of the compiler launcher.
