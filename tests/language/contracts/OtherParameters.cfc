component implements="Measurable" {
    numeric function area() { return 1; }
}
