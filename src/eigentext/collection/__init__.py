"""The Collection, and the jobs that build and change one."""
