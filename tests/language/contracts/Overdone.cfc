component extends="Done" {}
