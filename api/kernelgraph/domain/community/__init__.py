"""The kinds and states of what people post. None of it changes a level or a rank."""
