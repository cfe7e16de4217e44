"""Finding translated and paraphrased copies by sentence embeddings."""
