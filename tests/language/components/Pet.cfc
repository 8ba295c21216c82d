interface {
    function fetch();
}
