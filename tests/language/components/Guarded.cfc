component {
    static { private secret = 1; open = 2; }
    final this.limit = 10;

    function raise() { this.limit++; }
    function peek() { return [static.secret, Guarded::secret]; }
    function places() { var inner = () => callStackGet(); return inner(); }
    function _toJson() { return '"guarded"'; }
}
