"""What differs between languages: codes, detection, folding, word lists, stems, word classes."""
