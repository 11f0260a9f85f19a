"""Fixed features, from LBP or VGG16, under an SVM, nearest neighbours, a tree, or all."""
