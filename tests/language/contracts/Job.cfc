abstract component {
    abstract function work();
    final function start() { return work(); }
}
