component extends="Animal" implements="Pet" {
    function init(nickname) { variables.nickname = arguments.nickname; return this; }
    function sound() { return "woof" & super.sound(); }
    function fetch() { return "stick"; }
}
