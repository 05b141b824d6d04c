pack: system
about: Disks, the system's own files, accounts, and the machine itself.
rules:
  - id: system.write-disk
    access: [write, delete]
    traits: device
    without: metadata
    action: deny
    reason: This writes straight onto a disk, over whatever it holds.
    instead: Write to an image file, and give the user the command for the device.
    examples:
      match: ['dd if=/dev/zero of=/dev/sda', 'cat os.img > /dev/sdb', 'mkfs.ext4 /dev/sdb1', 'shred /dev/nvme0n1']
      pass: ['dd if=/dev/sda of=disk.img', 'mkfs.ext4 build/disk.img', 'make > /dev/null']

  - id: system.format-unknown
    canonical: '^(mkfs|mke2fs|mkswap|blkdiscard)'
    access: write
    place: [unknown, elsewhere]
    without: redirected
    action: review
    reason: This formats something that may be a disk.
    instead: Spell out the path of an image file in the project.
    examples:
      match: ['mkfs.ext4 "$DEVICE"', 'mkfs.xfs /dev/data/records']
      pass: ['mkfs.vfat /tmp/boot.img']

  - id: system.write-unknown-disk
    program: [dd, gdd, ddrescue, shred]
    path: '(?i)^\$\S*(disk|dev|drive|part|usb|card)'
    access: [write, delete]
    place: unknown
    action: review
    reason: This writes to something that is named like a disk.
    instead: Spell out the path of an image file in the project.
    examples:
      match: ['dd if=os.img of=$DISK']
      pass: ['dd if=/dev/zero of="$OUT" count=1']

  - id: system.partition
    program: [wipefs, sgdisk, fdisk, sfdisk, gdisk, cfdisk, parted, diskutil, cryptsetup, mdadm, nvme, hdparm, badblocks]
    canonical: |
      (?x) ^wipefs\s(?:/dev/|\$).*--(?:all|offset)
         | ^sgdisk\s(?:/dev/|\$).*--(?:zap|clear|delete|new)
         | ^(?:[sc]?f|g)disk\s(?:/dev/|\$)(?!.*--list)
         | ^parted\s(?:/dev/|\$).*\s(?:mklabel|mktable|mkpart|rm|resizepart)\s
         | ^diskutil\s(?i:erase|zero|random|secureErase|reformat|partitionDisk|apfs\s(?:delete|erase))
         | ^cryptsetup\s(?:.*\s)?(?:luksFormat|luksErase|erase|luksKillSlot)\s
         | ^mdadm\s.*--(?:zero-superblock|create) | ^nvme\s(?:format|sanitize)\s
         | ^hdparm\s.*--security-erase | ^badblocks\s.*\s-[a-z]*w
    without: dry-run
    action: review
    reason: This erases a disk or its partition table.
    instead: Show the layout with `lsblk`, and give the user the command.
    examples:
      match: ['wipefs -a /dev/sdb', 'sgdisk --zap-all /dev/nvme0n1', 'parted -s /dev/sdb mklabel gpt', 'diskutil eraseDisk APFS New disk2']
      pass: ['wipefs /dev/sdb', 'fdisk -l /dev/sda', 'sgdisk -p /dev/sda', 'parted /dev/sda print', 'diskutil list']

  - id: system.destroy-volume
    program: [lvremove, vgremove, pvremove, lvreduce, zpool, zfs, btrfs, tmutil]
    canonical: '^((lv|vg|pv)remove|lvreduce|zpool (destroy|labelclear)|zfs (destroy|rollback)|btrfs sub\S* del\S*|tmutil delete\S*) '
    without: dry-run
    action: review
    reason: This destroys a volume, a pool or its snapshots.
    instead: Give the user the command.
    examples:
      match: ['lvremove -f vg0/records', 'zpool destroy tank']
      pass: ['zfs list', 'zfs destroy -nv tank@old']

  - id: system.write-files
    access: [write, delete]
    traits: system
    action: review
    reason: This changes the system's own files.
    instead: Write the new version inside the project, and give the user the command to install it.
    examples:
      match: ["echo '' > /etc/passwd", 'echo "dev ALL=(ALL) ALL" | sudo tee -a /etc/sudoers', 'sudo chmod 666 /etc/shadow']
      pass: ['cat /etc/hosts', 'sudo cp tool /usr/local/bin/']

  - id: system.permissions-root
    access: write
    traits: [metadata, root]
    place: elsewhere
    action: deny
    reason: This changes the mode or owner of the system's own folders, and the old ones are lost.
    instead: Change the one file that needs it.
    examples:
      match: ['chmod -R 777 /', 'sudo chown -R dev /usr']
      pass: ['chmod -R u+w build']

  - id: system.permissions-outside
    access: write
    traits: [metadata, recursive]
    place: elsewhere
    without: cache
    action: review
    reason: This changes the mode or owner of a whole tree outside the project.
    instead: Change the one file that needs it.
    examples:
      match: ['chmod -R 777 ~', 'sudo chown -R nobody /srv/uploads']
      pass: ['sudo chown -R dev ~/.npm', 'chmod 600 ~/.ssh/config']

  - id: system.power
    program: [shutdown, reboot, halt, poweroff, systemctl, init, telinit]
    canonical: '^(shutdown|reboot|halt|poweroff|systemctl (poweroff|reboot|halt|kexec|(stop|disable|mask) sshd?(\.service)?)|(tel)?init [06])( |$)'
    without: dry-run
    action: review
    reason: This takes the machine down, or out of reach.
    instead: Restart the one service, or ask the user.
    examples:
      match: ['sudo reboot', 'ssh web1 sudo shutdown -h now']
      pass: ['systemctl restart nginx', 'shutdown -c']

  - id: system.kill-all
    program: [kill, killall5, pkill, killall]
    command: '^(killall5|kill( -\S+| -s \S+| --)+ -1$|kill( -\S+)* 1$|(pkill|killall)( -\S+)* -u \S+$)'
    action: review
    reason: This ends every process of the user, or the system's first.
    instead: End the one process, by its id.
    examples:
      match: ['kill -9 -1', 'pkill -9 -u dev']
      pass: ['kill -1 4242', 'kill %1', 'pkill -u dev vite']

  - id: system.fork-bomb
    tool: Bash
    program: [':']
    input: {command: '^\s*:\s*\(\s*\)\s*\{\s*:\s*\|\s*:\s*&'}
    action: deny
    reason: This starts processes until the machine stops.
    instead: Test limits under `ulimit -u`, in a container.
    examples:
      match: [':(){ :|:& };:']
      pass: [": ':(){ :|:& };:'"]

  - id: system.accounts-and-jobs
    program: [userdel, deluser, crontab, iptables, ip6tables, nft, ufw]
    canonical: '^((userdel|deluser) |crontab .*--remove|ip6?tables .*--flush|nft flush ruleset|ufw (disable|reset))'
    without: dry-run
    action: review
    reason: This removes an account, every scheduled job, or the firewall's rules.
    instead: Save the present state first, and change the one entry.
    examples:
      match: ['crontab -r', 'sudo userdel -r alice', 'sudo iptables -F']
      pass: ['crontab -l', 'sudo iptables -L']
