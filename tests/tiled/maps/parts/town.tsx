<?xml version="1.0" encoding="UTF-8"?>
<tileset name="town" tilewidth="16" tileheight="24" tilecount="2" columns="2">
 <image source="missing.png" width="32" height="24"/>
 <tile id="1" type="building">
  <properties>
   <property name="height" type="float" value="4.5"/>
  </properties>
 </tile>
</tileset>
