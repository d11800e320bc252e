"""From files and records to Documents."""
