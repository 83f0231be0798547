"""Families of programs that grow in one direction each, to show how a compile scales."""
