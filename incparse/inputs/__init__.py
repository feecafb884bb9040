"""What every reader of files needs: decoding, zip archives and folders."""
