<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-clscope">
    <comment>clscope session</comment>
    <icon name="clscope"/>
    <glob pattern="*.clscope"/>
    <magic priority="60">
      <match type="string" offset="0" value="CLSCOPE\n"/>
    </magic>
  </mime-type>
</mime-info>
