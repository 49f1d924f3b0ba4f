# Translated by a language model.
