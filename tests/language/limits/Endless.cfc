component {
    inner = new Endless();
}
