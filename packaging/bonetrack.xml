<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bonetrack">
    <comment>Bonetrack project</comment>
    <sub-class-of type="application/json"/>
    <icon name="bonetrack"/>
    <glob pattern="*.bonetrack"/>
  </mime-type>
  <mime-type type="application/x-bonetrack-subject">
    <comment>Bonetrack subject</comment>
    <sub-class-of type="application/json"/>
    <icon name="bonetrack"/>
    <glob pattern="*.subject"/>
  </mime-type>
  <!-- Known by its content, since many other programs have files named .cfg. -->
  <mime-type type="application/x-autoscoper-trial">
    <comment>Autoscoper trial</comment>
    <sub-class-of type="text/plain"/>
    <icon name="bonetrack"/>
    <magic>
      <match type="string" offset="0:1024" value="mayaCam_csv "/>
    </magic>
  </mime-type>
</mime-info>
