"""Standing interests: profiles, filtering, alerts, and what is new to a user."""
