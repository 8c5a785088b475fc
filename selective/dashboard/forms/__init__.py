"""The form that says how to read a file. Every file that a visitor gives gets the same one."""
