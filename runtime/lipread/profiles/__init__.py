"""Words that a user teaches: how they are collected, stored and recognised."""
