"""What the offline engine knows of words, sentences and speakers."""
