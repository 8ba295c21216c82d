component {}
