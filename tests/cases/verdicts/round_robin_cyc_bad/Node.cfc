component { function init(name,pool){ this.name=name; variables.pool=pool; return this; } }
