"""What all formatted files need: from their markup to the text that a person sees."""
