component extends="Job" {}
