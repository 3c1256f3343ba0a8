"""A bundle's word network."""
