component implements="Measurable" {
    numeric function area(required numeric scale) { return scale * scale; }
}
