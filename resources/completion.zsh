#compdef clscope
# Commands, options and their choices are read from --help.
local -a lines found
local separator=${words[(i)--]}

# What follows -- is the traced program's own command line.
if ((separator < CURRENT)); then
    shift $separator words
    ((CURRENT -= separator))
    _normal
    return
fi

if ((CURRENT == 2)); then
    lines=(${(f)"$(${~words[1]} --help 2>/dev/null)"})
    found=(${${${(M)lines:#  [a-z]*}#  }/ ##/:})
    _describe command found
    return
fi

lines=(${(f)"$(${~words[1]} $words[2] --help 2>/dev/null)"})
if [[ $PREFIX == -* ]]; then
    found=(${(s:,:)${(j:,:)${${${(M)lines:#  -*}#  }%% *}}})
else
    found=(${(s:,:)${${${(M)lines:#  $words[CURRENT-1] *\{*\}*}#*\{}%%\}*}})
fi
if (($#found)); then
    compadd -a found
else
    _files
fi
