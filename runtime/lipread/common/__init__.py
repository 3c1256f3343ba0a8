"""What every stage uses: errors, array names, files and the interpreter."""
