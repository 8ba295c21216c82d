component accessors="true" {
    property name="legs" type="numeric" default="4";
    property string nickname;

    static { made = 0; }

    this.kingdom = "animals";
    variables.secret = "hidden";
    static.made++;

    function sound() { return "..."; }
    function speak() { return sound() & " " & whisper(); }
    private function whisper() { return variables.secret; }
    function whisperThroughThis() { return this.whisper(); }
    static function census() { return static.made; }
}
