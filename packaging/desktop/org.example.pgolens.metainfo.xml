<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.example.pgolens</id>
  <name>pgolens</name>
  <summary>Explore and repair LLVM profiles</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <developer_name>The pgolens authors</developer_name>
  <description>
    <p>
      See what a compiler does with a profile, learn why part of it is lost, and win that part back.
      It reads LLVM's instrumentation, sample and MemProf profiles.
    </p>
    <ul>
      <li>Heatmaps of stale code, from folders down to source lines and IR</li>
      <li>Call graphs with allocation frames, flame graphs and value profiles</li>
      <li>Repair of stale profiles, which a stock clang then accepts</li>
      <li>A command line for reports and gates in continuous integration</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.example.pgolens.desktop</launchable>
  <provides>
    <binary>pgolens</binary>
    <binary>pgolens-gui</binary>
    <mediatype>application/x-pgolens-project</mediatype>
    <mediatype>application/x-pgolens-snapshot</mediatype>
    <mediatype>application/x-llvm-profile</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
