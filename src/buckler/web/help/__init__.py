"""The manual at /help, the terms that explain themselves, and a newcomer's first fight."""
