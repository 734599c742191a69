<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pgolens-project">
    <comment>pgolens project</comment>
    <sub-class-of type="text/plain"/>
    <icon name="pgolens"/>
    <glob pattern="*.pgolens"/>
  </mime-type>
  <mime-type type="application/x-pgolens-snapshot">
    <comment>pgolens code snapshot</comment>
    <icon name="pgolens"/>
    <glob pattern="*.pgosnap"/>
  </mime-type>
  <mime-type type="application/x-llvm-profile">
    <comment>LLVM profile</comment>
    <icon name="pgolens"/>
    <glob pattern="*.profdata"/>
    <glob pattern="*.profraw"/>
    <glob pattern="*.proftext"/>
    <glob pattern="*.afdo"/>
    <magic priority="50">
      <match type="string" offset="0" value="\xfflprofi\x81"/>
      <match type="string" offset="0" value="\x81rforpl\xff"/>
    </magic>
  </mime-type>
</mime-info>
