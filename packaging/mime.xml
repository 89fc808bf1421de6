<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wgx-experiment">
    <comment>Work-Group Explorer experiment</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.wgx.toml"/>
  </mime-type>
</mime-info>
