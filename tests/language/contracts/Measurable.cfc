interface {
    numeric function area(required numeric scale);
}
