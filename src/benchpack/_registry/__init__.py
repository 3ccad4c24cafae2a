"""Where published packs live, and how a reference finds one."""
