component {
    private function init() { return this; }
}
