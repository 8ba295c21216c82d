component {
    this.name = "mapped";
    here = getDirectoryFromPath(getCurrentTemplatePath());
    this.mappings["/shop"] = here & "source/library";
    this.componentPaths = [{physical: here & "extra"}];
}
